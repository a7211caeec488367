//! The `{-# ... #-}` section at the end of a file.

use super::Numbered;
use crate::builtin::{ExternalValue, Resource};
use crate::text::Printer;

impl<'c> Printer<'_, 'c> {
    /// Writes the name of a resource, whose contents then follow the IR.
    pub fn resource(&mut self, resource: Resource<'c>) -> &mut Self {
        if !self.is_collecting() {
            self.turn(Numbered::Resource(resource));
        }
        self.keyword_or_string(resource.name())
    }

    /// Writes what follows the IR: aliases of locations, and resources.
    pub(in crate::text) fn end_of_file(&mut self) {
        if !self.options.local_scope {
            self.text("\n").alias_definitions(true);
        }
        self.resources();
    }

    /// Writes the resources that have been mentioned and the external ones, if there are any, with
    /// a line break before and after.
    fn resources(&mut self) {
        let mentioned = self.entities.numbering.resources.iter();
        let blobs: Vec<_> = mentioned.filter_map(|it| Some((it.name(), it.blob()?))).collect();
        let mut external = self.context().external_resources();
        external.retain(|group| !group.entries.is_empty());
        if blobs.is_empty() && external.is_empty() {
            return;
        }
        self.text(if self.options.local_scope { "\n\n{-#\n" } else { "\n{-#\n" });
        if !blobs.is_empty() {
            self.text("  dialect_resources: {\n");
            self.resource_group("builtin", &blobs, |printer, blob| {
                printer.blob(blob.alignment, blob.data)
            });
            self.text(if external.is_empty() { "\n  }" } else { "\n  },\n" });
        }
        for (index, group) in external.iter().enumerate() {
            self.text(if index == 0 { "  external_resources: {\n" } else { ",\n" });
            self.resource_group(&group.name, &group.entries, |printer, value| match value {
                ExternalValue::Bool(value) => _ = printer.print(*value),
                ExternalValue::String(text) => _ = printer.string(text),
                ExternalValue::Blob(alignment, data) => printer.blob(*alignment, data),
            });
        }
        self.text(if external.is_empty() { "\n#-}\n" } else { "\n  }\n#-}\n" });
    }

    fn resource_group<T>(
        &mut self,
        name: &str,
        entries: &[(impl AsRef<[u8]>, T)],
        mut print: impl FnMut(&mut Self, &T),
    ) {
        self.text("    ").text(name).text(": {\n");
        for (index, (key, value)) in entries.iter().enumerate() {
            self.text(if index == 0 { "      " } else { ",\n      " })
                .keyword_or_string(key)
                .text(": ");
            print(self, value);
        }
        self.text("\n    }");
    }

    fn blob(&mut self, alignment: u32, data: &[u8]) {
        self.hex_string(&alignment.to_le_bytes(), data);
    }
}
