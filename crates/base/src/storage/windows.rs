//! What only Windows' own API can tell or do: a file's change time, and who may write to a folder.

#![expect(unsafe_code)]

use std::ffi::{OsStr, c_void};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{GENERIC_ALL, GENERIC_WRITE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidW, ConvertStringSecurityDescriptorToSecurityDescriptorW,
    GetNamedSecurityInfoW, SDDL_REVISION_1, SE_FILE_OBJECT,
};
use windows_sys::Win32::Security::{
    ACCESS_ALLOWED_ACE, ACE_HEADER, DACL_SECURITY_INFORMATION, GetAce, GetTokenInformation,
    OWNER_SECURITY_INFORMATION, PSID, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CreateDirectoryW, DELETE, FILE_APPEND_DATA, FILE_BASIC_INFO, FILE_DELETE_CHILD,
    FILE_WRITE_DATA, FileBasicInfo, GetFileInformationByHandleEx, WRITE_DAC, WRITE_OWNER,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};

/// The accounts that can change any user's files anyway: the system, and the administrators.
const ALL_POWERFUL: [&str; 2] = ["S-1-5-18", "S-1-5-32-544"];

/// These stand for whoever creates or owns a file, and so let in nobody new.
const OWNER_PLACEHOLDERS: [&str; 2] = ["S-1-3-0", "S-1-3-4"];

/// The rights with which the contents of a folder can be changed.
const WRITE_RIGHTS: u32 = FILE_WRITE_DATA
    | FILE_APPEND_DATA
    | FILE_DELETE_CHILD
    | DELETE
    | WRITE_DAC
    | WRITE_OWNER
    | GENERIC_WRITE
    | GENERIC_ALL;

/// Two kinds of entry in an access list.
const ALLOWS: u8 = 0;
const DENIES: u8 = 1;

/// When a file or its attributes last changed, in nanoseconds since 1970. None on a disk such as FAT,
/// which does not record it.
pub fn change_time(file: &File) -> Option<i64> {
    /// Windows counts tenths of a microsecond from 1601.
    const TICKS_BEFORE_1970: i64 = 116_444_736_000_000_000;
    let mut info = FILE_BASIC_INFO::default();
    let buffer = (&raw mut info).cast();
    let size = size_of::<FILE_BASIC_INFO>() as u32;
    // SAFETY: the handle is open, and the buffer has the type and the size that this class asks for.
    check(unsafe {
        GetFileInformationByHandleEx(file.as_raw_handle(), FileBasicInfo, buffer, size)
    })
    .ok()?;
    (info.ChangeTime > 0).then(|| (info.ChangeTime - TICKS_BEFORE_1970).saturating_mul(100))
}

/// Whether a folder is this user's, and whether another user can write to it.
pub fn access_to(folder: &Path) -> io::Result<super::folders::Access> {
    let mut owner = null_mut();
    let mut list = null_mut();
    let mut descriptor = Allocation(null_mut());
    // SAFETY: the name ends in a zero. `owner` and `list` point into `descriptor`, which outlives them.
    let status = unsafe {
        GetNamedSecurityInfoW(
            wide(folder).as_ptr(),
            SE_FILE_OBJECT,
            OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
            &raw mut owner,
            null_mut(),
            &raw mut list,
            null_mut(),
            &raw mut descriptor.0,
        )
    };
    if status != 0 {
        return Err(io::Error::from_raw_os_error(status as i32));
    }
    let user = current_user()?;
    let is_trusted = |account: &str| account == user || ALL_POWERFUL.contains(&account);
    // SAFETY: `owner` is a valid identifier if it is not null.
    let is_own = !owner.is_null() && is_trusted(&unsafe { account_name(owner) }?);

    // A folder with no list at all is open to everyone.
    let mut others_can_write = list.is_null();
    // SAFETY: `list` is a valid access list if it is not null.
    for position in 0..unsafe { list.as_ref() }.map_or(0, |list| list.AceCount) {
        let mut entry = null_mut();
        // SAFETY: the position is within the list. Every entry begins with a header, and one that
        // allows goes on with its rights and then its account.
        others_can_write |= unsafe {
            check(GetAce(list, position.into(), &raw mut entry))?;
            match (*entry.cast::<ACE_HEADER>()).AceType {
                ALLOWS => {
                    let entry = entry.cast::<ACCESS_ALLOWED_ACE>();
                    let account = account_name((&raw mut (*entry).SidStart).cast())?;
                    (*entry).Mask & WRITE_RIGHTS != 0
                        && !is_trusted(&account)
                        && !OWNER_PLACEHOLDERS.contains(&account.as_str())
                }
                DENIES => false,
                // The rare kinds have conditions, which might let anyone in.
                _ => true,
            }
        };
    }
    Ok(super::folders::Access { is_own, others_can_write })
}

/// Makes a folder that inherits no rights from its parent, and is open to this user and the system.
pub fn create_closed_folder(folder: &Path) -> io::Result<()> {
    let descriptor = descriptor_for(&[&current_user()?, ALL_POWERFUL[0]])?;
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.0,
        bInheritHandle: 0,
    };
    // SAFETY: the name ends in a zero, and `descriptor` outlives the call.
    check(unsafe { CreateDirectoryW(wide(folder).as_ptr(), &raw const attributes) })
}

#[cfg(test)]
pub(super) fn open_to_everyone(folder: &Path) -> io::Result<()> {
    use windows_sys::Win32::Security::SetFileSecurityW;

    let descriptor = descriptor_for(&[&current_user()?, "S-1-1-0"])?;
    // SAFETY: the name ends in a zero, and `descriptor` outlives the call.
    check(unsafe {
        SetFileSecurityW(wide(folder).as_ptr(), DACL_SECURITY_INFORMATION, descriptor.0)
    })
}

/// A security descriptor by which these accounts, and no others, may do anything.
fn descriptor_for(accounts: &[&str]) -> io::Result<Allocation> {
    let entries: String =
        accounts.iter().map(|account| format!("(A;OICI;FA;;;{account})")).collect();
    let text = wide(format!("D:P{entries}"));
    let mut descriptor = Allocation(null_mut());
    // SAFETY: the text ends in a zero.
    check(unsafe {
        ConvertStringSecurityDescriptorToSecurityDescriptorW(
            text.as_ptr(),
            SDDL_REVISION_1,
            &raw mut descriptor.0,
            null_mut(),
        )
    })?;
    Ok(descriptor)
}

/// The account that this process runs as, such as `S-1-5-21-…`.
fn current_user() -> io::Result<String> {
    // An identifier has at most 68 bytes. These numbers give the buffer a pointer's alignment.
    let mut token = null_mut();
    let mut buffer = [0u64; 16];
    let mut used = 0;
    let start = buffer.as_mut_ptr();
    let size = size_of_val(&buffer) as u32;
    // SAFETY: the token is ours to close. On success the buffer holds a `TOKEN_USER`, whose identifier
    // lies further on in the same buffer.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            start.cast(),
            size,
            &raw mut used,
        ))?;
        account_name((*start.cast::<TOKEN_USER>()).User.Sid)
    }
}

/// # Safety
///
/// `account` must point to a valid security identifier.
unsafe fn account_name(account: PSID) -> io::Result<String> {
    let mut text = null_mut();
    // SAFETY: on success `text` is a string that ends in a zero, and is ours to free.
    unsafe {
        check(ConvertSidToStringSidW(account, &raw mut text))?;
        let _freed_after = Allocation(text.cast());
        let length = (0..).take_while(|&at| *text.add(at) != 0).count();
        Ok(String::from_utf16_lossy(std::slice::from_raw_parts(text, length)))
    }
}

/// Memory that Windows allocated for a result, or null.
struct Allocation(*mut c_void);

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: the calls above ask for their results to be freed this way, which accepts null.
        unsafe { LocalFree(self.0) };
    }
}

fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
