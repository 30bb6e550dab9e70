//! A `t=,v1=` verifier with one key.

#![no_std]
#![no_main]

mod probe;

#[cortex_m_rt::entry]
fn main() -> ! {
    probe::exit(probe::verifies())
}
