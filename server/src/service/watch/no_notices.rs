//! On systems other than Linux, a poll looks at every file.

use std::fs::File;
use std::io;

use super::Stamp;

pub enum Notices {}

impl Notices {
    pub fn new(_: &File) -> Option<Self> {
        None
    }

    pub fn are_for(&self, _: &File) -> bool {
        match *self {}
    }

    pub fn watch(&self, _: &File, _: &Stamp) -> io::Result<bool> {
        match *self {}
    }

    pub fn take_news(&mut self) -> bool {
        match *self {}
    }
}
