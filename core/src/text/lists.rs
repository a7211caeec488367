//! List methods whose closures get the parser or printer that they were called on, which may be
//! the one for ops.

macro_rules! list_methods {
    () => {
        /// Reads one or more items with commas between them.
        #[inline]
        pub fn comma_separated(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
            item(self)?;
            while self.eat(",") {
                item(self)?;
            }
            Ok(())
        }

        /// Reads `open`, any number of items with commas between them, and `close`.
        #[inline]
        pub fn delimited(
            &mut self,
            open: &str,
            close: &str,
            item: impl FnMut(&mut Self) -> Result,
        ) -> Result {
            self.delimited_for([open, close], ["", ""], item)
        }

        /// Like `delimited`, with what an error says of each bracket's purpose.
        #[inline]
        pub(in crate::text) fn delimited_for(
            &mut self,
            [open, close]: [&str; 2],
            purposes: [&str; 2],
            item: impl FnMut(&mut Self) -> Result,
        ) -> Result {
            self.expect_for(open, purposes[0])?;
            if !self.at(close) {
                self.comma_separated(item)?;
            }
            self.expect_for(close, purposes[1])
        }

        /// Like [`delimited`](Self::delimited), and collects the items.
        pub fn list<T>(
            &mut self,
            open: &str,
            close: &str,
            mut item: impl FnMut(&mut Self) -> Result<T>,
        ) -> Result<Vec<T>> {
            let mut items = Vec::new();
            self.delimited(open, close, |parser| item(parser).map(|value| items.push(value)))?;
            Ok(items)
        }
    };
}

macro_rules! comma_separated {
    () => {
        /// Writes items with `, ` between them.
        #[inline]
        pub fn comma_separated<T>(
            &mut self,
            items: impl IntoIterator<Item = T>,
            mut print: impl FnMut(&mut Self, T),
        ) -> &mut Self {
            for (index, item) in items.into_iter().enumerate() {
                if index > 0 {
                    self.text(", ");
                }
                print(self, item);
            }
            self
        }
    };
}

pub(super) use {comma_separated, list_methods};
