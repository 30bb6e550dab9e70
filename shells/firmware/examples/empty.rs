//! The vector table and start-up code alone, which `sizes` subtracts from the other probes.

#![no_std]
#![no_main]

mod probe;

#[cortex_m_rt::entry]
fn main() -> ! {
    probe::exit(true)
}
