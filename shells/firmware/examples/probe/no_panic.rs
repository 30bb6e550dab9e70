//! Makes the link fail if a panic is reachable. It relies on the optimiser, so use `--release`.

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        // Defined nowhere: the image links only if this handler is removed as dead code.
        safe fn a_panic_is_reachable() -> !;
    }
    a_panic_is_reachable()
}
