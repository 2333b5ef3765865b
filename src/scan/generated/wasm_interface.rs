//! Reads the import and export sections of a WebAssembly binary.

const HEADER: &[u8] = b"\0asm\x01\0\0\0";
const IMPORT_SECTION: u8 = 2;
const EXPORT_SECTION: u8 = 7;

const FUNCTION: u8 = 0;
const TABLE: u8 = 1;
const MEMORY: u8 = 2;
const GLOBAL: u8 = 3;
const TAG: u8 = 4;

#[derive(Debug, Default, PartialEq)]
pub(super) struct WasmInterface<'a> {
    /// The module name and the item name of each import.
    pub imports: Vec<(&'a str, &'a str)>,
    pub exports: Vec<WasmExport<'a>>,
}

#[derive(Debug, PartialEq)]
pub(super) struct WasmExport<'a> {
    pub name: &'a str,
    pub is_global: bool,
}

impl<'a> WasmInterface<'a> {
    /// Returns `None` if `bytes` is malformed. The contents of the other sections are not validated.
    pub fn parse(bytes: &'a [u8]) -> Option<Self> {
        let mut reader = Reader(bytes.strip_prefix(HEADER)?);
        let mut interface = Self::default();
        while let Some(section_id) = reader.read_byte() {
            let mut section = Reader(reader.read_vector()?);
            if section_id == IMPORT_SECTION {
                for _ in 0..section.read_integer()? {
                    interface.imports.push((section.read_name()?, section.read_name()?));
                    section.skip_import_type()?;
                }
            } else if section_id == EXPORT_SECTION {
                for _ in 0..section.read_integer()? {
                    let name = section.read_name()?;
                    interface.exports.push(WasmExport { name, is_global: section.read_byte()? == GLOBAL });
                    section.read_integer()?;
                }
            }
        }
        Some(interface)
    }
}

/// Holds the bytes that remain to be read.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn read_byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    /// Reads an unsigned LEB128 integer.
    fn read_integer(&mut self) -> Option<u64> {
        let mut value = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.read_byte()?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(value);
            }
        }
        None
    }

    fn read_vector(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.read_integer()?).ok()?;
        self.0.split_off(..length)
    }

    fn read_name(&mut self) -> Option<&'a str> {
        str::from_utf8(self.read_vector()?).ok()
    }

    fn skip_import_type(&mut self) -> Option<()> {
        match self.read_byte()? {
            FUNCTION => self.read_integer().map(drop),
            TABLE => self.skip_value_type().and_then(|()| self.skip_limits()),
            MEMORY => self.skip_limits(),
            GLOBAL => self.skip_value_type().and_then(|()| self.read_byte().map(drop)),
            TAG => self.read_byte().and_then(|_| self.read_integer().map(drop)),
            _ => None,
        }
    }

    fn skip_value_type(&mut self) -> Option<()> {
        // `ref null` and `ref` are followed by a heap type.
        if matches!(self.read_byte()?, 0x63 | 0x64) {
            self.read_integer()?;
        }
        Some(())
    }

    fn skip_limits(&mut self) -> Option<()> {
        let has_maximum = self.read_byte()? & 1 != 0;
        for _ in 0..=u8::from(has_maximum) {
            self.read_integer()?;
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_import_type_and_rejects_truncated_sections() {
        let imports = b"\x05\x01m\x01a\x00\x80\x01\x01m\x01b\x01\x63\x70\x01\x01\x02\x01m\x01c\x02\x00\x01\
                        \x01m\x01d\x03\x7f\x01\x01m\x01e\x04\x00\x00";
        let bytes = [HEADER, &[IMPORT_SECTION, imports.len() as u8], imports].concat();
        let expected = ["a", "b", "c", "d", "e"].map(|name| ("m", name));
        assert_eq!(WasmInterface::parse(&bytes).unwrap().imports, expected);
        for length in HEADER.len() + 1..bytes.len() {
            assert_eq!(WasmInterface::parse(&bytes[..length]), None);
        }
    }
}
