//! Stands in for `git` and `git-upload-pack` under Wine. `git_relay.rs` is the other end, and describes
//! what the two send. This is built by rustc alone, so it uses no crate.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::{env, fs, process, thread};

fn main() -> io::Result<()> {
    let program = env::current_exe()?;
    let relay = fs::read_to_string(program.with_file_name("git.relay"))?;
    let (address, secret) = relay.split_once(' ').ok_or(io::ErrorKind::InvalidData)?;

    let mut fields = vec![secret.to_owned(), env::current_dir()?.display().to_string()];
    let for_git = env::vars().filter(|(name, _)| !name.eq_ignore_ascii_case("PATH"));
    fields.extend(for_git.map(|(name, value)| format!("{name}={value}")));
    fields.push(String::new());
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    fields.extend(name.strip_prefix("git-").map(String::from));
    fields.extend(env::args().skip(1));
    let request = fields.join("\0") + "\0";

    let mut stream = TcpStream::connect(address)?;
    stream.set_nodelay(true)?;
    stream.write_all(&[&(request.len() as u32).to_le_bytes(), request.as_bytes()].concat())?;
    let mut input = stream.try_clone()?;
    thread::spawn(move || {
        io::copy(&mut io::stdin(), &mut input).ok();
        input.shutdown(Shutdown::Write)
    });
    loop {
        let mut head = [0; 5];
        stream.read_exact(&mut head)?;
        let [kind, length @ ..] = head;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        stream.read_exact(&mut bytes)?;
        match kind {
            1 => io::stdout().write_all(&bytes).and_then(|()| io::stdout().flush())?,
            2 => io::stderr().write_all(&bytes)?,
            _ => process::exit(bytes[0].into()),
        }
    }
}
