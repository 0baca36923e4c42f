//! Who owns host memory in the Rust API, and when it may be dropped. A deadlock here is the failure.

use std::sync::Arc;

use gpcogl::{ArrayId, CellType, Context, ErrorKind, HostMemory, Rect, Settings};

const SIDE: u32 = 700;
const BYTES: usize = 4 * (SIDE * SIDE) as usize;

/// With and without pinned memory.
fn contexts() -> impl Iterator<Item = (Context, ArrayId)> {
    [false, true].into_iter().map(|staging| {
        let context = Context::new(Settings { staging, ..Settings::from_env() }).unwrap();
        let array = context.array_create(CellType::FLOAT, SIDE, SIDE).unwrap();
        (context, array)
    })
}

fn filled(context: &Context, byte: u8) -> HostMemory<'static> {
    let mut memory = context.host_alloc(BYTES).unwrap();
    memory.fill(byte);
    memory
}

#[test]
fn host_memory_goes_through_transfers_and_outlives_its_context() {
    for (context, array) in contexts() {
        let upload = context.array_put_async(array, filled(&context, 7), Rect::ALL).unwrap();
        let download = context.array_get_async(filled(&context, 1), array, Rect::ALL).unwrap();
        drop(context);
        assert!(download.wait().unwrap().iter().all(|&byte| byte == 7));
        drop(upload);
    }
}

#[test]
fn a_dropped_or_refused_transfer_frees_its_host_memory() {
    for (context, array) in contexts() {
        for byte in 1..20 {
            drop(context.array_put_async(array, filled(&context, byte), Rect::ALL).unwrap());
            drop(context.array_get_async(filled(&context, 0), array, Rect::ALL).unwrap());
        }
        let refused = context.array_put_async(array, filled(&context, 0), Rect::new(0, 0, 1, 1));
        assert_eq!(refused.err().map(|error| error.kind()), Some(ErrorKind::Argument));
        let cells = context.array_get_async(vec![0; BYTES], array, Rect::ALL).unwrap().wait().unwrap();
        assert!(cells.iter().all(|&byte| byte == 19));
    }
}

#[test]
fn the_memory_of_a_transfer_may_be_the_last_owner_of_the_context() {
    struct Frame(Vec<u8>, #[expect(dead_code, reason = "it is only held")] Arc<Context>);

    impl AsRef<[u8]> for Frame {
        fn as_ref(&self) -> &[u8] {
            &self.0
        }
    }

    for (context, array) in contexts() {
        let context = Arc::new(context);
        let upload = context.array_put_async(array, Frame(vec![0; BYTES], context.clone()), Rect::ALL).unwrap();
        let watcher = Arc::downgrade(&context);
        drop((context, upload));
        assert_eq!(watcher.strong_count(), 0);
    }
}
