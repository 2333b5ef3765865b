import.meta.glob("dir/*.js");
import.meta.glob("./[a.js");
import.meta.glob("./{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}{a,b}");
