use dialekt::storage::{Interned, Mutable, Storage};

#[derive(Storage)]
struct Node<'u> {
    name: String,
    next: Mutable<'u, Interned<'u, Node<'u>>>,
}

impl Drop for Node<'_> {
    fn drop(&mut self) {
        println!("{:?}", self.next.get().map(|next| next.name.len()));
    }
}

fn main() {}
