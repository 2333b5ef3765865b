import.meta.glob(pattern);
import.meta.glob(["./a", `./${name}`]);
import.meta.glob();
import.meta.glob(...patterns);
import.meta.glob("./*", options);
import.meta.glob("./*", { eager });
import.meta.glob("./*", { eager: "yes" });
import.meta.glob("./*", { lazy: true });
import.meta.glob("./*", { base: "dir" });
