//! Stands in for a UART or a socket: a file on the host, read through semihosting.

use core::ffi::CStr;

use heapless::Vec;
use semihosting::fs::File;
use semihosting::io::Read;

use crate::Fault;

pub struct Uplink(File);

impl Uplink {
    pub fn open(path: &CStr) -> Result<Self, Fault> {
        File::open(path).map(Self).map_err(|_| "cannot open secret.txt or day.txt")
    }

    /// Up to `N` bytes before the next line break or the end.
    pub fn line<const N: usize>(&mut self) -> Result<Vec<u8, N>, Fault> {
        let mut line = Vec::new();
        while let &[byte] = self.read(&mut [0])?
            && byte != b'\n'
        {
            line.push(byte).map_err(|_| "a line is too long")?;
        }
        Ok(line)
    }

    pub fn number(&mut self) -> Result<u64, Fault> {
        let line = self.line::<20>()?;
        str::from_utf8(&line).ok().and_then(|text| text.parse().ok()).ok_or("expected a number")
    }

    /// Passes `take` the next `length` bytes, at most 64 at a time.
    pub fn chunks(&mut self, mut length: u64, mut take: impl FnMut(&[u8])) -> Result<(), Fault> {
        let mut buffer = [0; 64];
        while length > 0 {
            let chunk = self.read(&mut buffer[..length.min(64) as usize])?;
            if chunk.is_empty() {
                return Err("a body ends early");
            }
            take(chunk);
            length -= chunk.len() as u64;
        }
        Ok(())
    }

    fn read<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8], Fault> {
        self.0.read(buffer).ok().and_then(|count| buffer.get(..count)).ok_or("cannot read")
    }
}
