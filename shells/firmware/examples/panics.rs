//! The control for the link proof: an index that may be out of bounds. It must not link.

#![no_std]
#![no_main]

mod probe;

#[cortex_m_rt::entry]
fn main() -> ! {
    probe::exit(probe::BODY[core::hint::black_box(0)] == b'{')
}
