//! Reads one table that is given apart from a level, with that level's names, units and parameters.

use crate::format::Format;
use crate::lesson::{Panel, Reader};
use crate::source::Source;
use crate::value::{Result, Value};
use crate::{Level, Look, Looks, device, object, phrase};
use propertime::Object;

impl Level {
    /// `text` is a TOML inline table.
    fn read_fragment<T>(
        &self,
        key: &str,
        text: &str,
        read: impl FnOnce(Value, Format) -> Result<T>,
    ) -> Result<T> {
        let source = Source::new(key, &format!("format = {}\n{key} = {text}", Self::FORMAT));
        let document = source.document(Self::FORMAT)?;
        let table = Value::root(&source, &document)
            .with_parameters(self.parameters())
            .table(&["format", key])?;
        read(table.required(key)?, Format::of(table)?)
    }

    /// Reads an inline table with the keys of a step's `"view"`, `"diagram"` or `"plot"`, as `kind` says.
    pub fn read_panel(&self, kind: &str, text: &str) -> Result<Panel> {
        let reader = Reader {
            world: &self.world(),
            looks: self.looks(),
            parameters: self.parameters(),
            range: self.range(),
        };
        self.read_fragment(kind, text, |value, _| reader.panel(kind, value))
    }

    /// Reads an inline table with the keys of an `[[object]]`, to be spawned. Its look goes into `looks`.
    pub fn read_object(&self, text: &str, looks: &mut Looks) -> Result<Object> {
        self.read_fragment("object", text, |value, format| {
            let (table, symbol) = device::table(value)?;
            for key in ["group", "passes_through"] {
                table.allow_only_if(
                    key,
                    false,
                    phrase!("only what is in the level from its start takes this"),
                )?;
            }
            let id = table.required("id")?.text()?;
            let object = object::object(Object::new(id), table, format)?;
            looks.by_id.insert(id.into(), Look::read(table)?.with_device(symbol, table)?);
            match symbol {
                Some(symbol) => device::attach(object, symbol, table),
                None => Ok(object),
            }
        })
    }
}
