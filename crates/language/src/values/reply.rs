//! Replies, which the embedder answers later. Unlike host objects they are collected, and their values with them.

use crate::failure::Fallible;
use crate::heap::HostObject;
use crate::internal::*;

impl VirtualMachine {
    /// An object whose `value` is that of `stand_in`, until it is answered.
    pub fn new_reply(&mut self, stand_in: HostObject) -> Object {
        let (class, asked) = (self.image.builtins["_Reply"].at(), self.heap.intern("asked"));
        self.heap.new_instance(class, Missing, vec![(asked, stand_in.into())])
    }

    pub fn answer_reply(&mut self, reply: Object, value: Object) -> Fallible<()> {
        let asked = self.heap.intern("asked");
        self.for_embedder(|this| {
            this.set_field(reply.at(), asked, Missing)?;
            this.set_field(reply.at(), names::VALUE, value).map(drop)
        })
    }
}
