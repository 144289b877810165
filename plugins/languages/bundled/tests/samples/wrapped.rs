cfg_if::cfg_if! {
    if #[cfg(target_os = "linux")] {
        impl Dialer {
            pub fn open(&self) -> u8 { connect() }
        }
    } /* Elsewhere. */ else {
        cfg_net! {
            pub struct Listener { port: u16 }
        }
    }
}
impl Listener {
    cfg_rt! {
        /// Waits.
        #[inline]
        pub async fn accept(&self) {}
    }
}
lazy_static! {
    static ref PORTS: Vec<u16> = Vec::new();
}
bitflags! {
    pub struct Flags: u8 { const OPEN = 1; }
}
fn expand() {
    quote! { fn template() {} }
}
