//! Large blocks as mappings.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use libc::{MADV_HUGEPAGE, MAP_ANONYMOUS, MAP_FAILED, MAP_PRIVATE, MREMAP_MAYMOVE, PROT_READ, PROT_WRITE};

const HUGE_PAGE_BYTES: usize = 2 << 20;
/// A mapping is aligned to a page, and no page is smaller.
const PAGE_BYTES: usize = 4 << 10;

/// A list may leave its last huge page nearly empty. So once there are this many mappings, further ones get huge pages
/// only if they are so long that this does not matter.
const FEW_MAPPINGS: usize = 16;
const LONG_BYTES: usize = 8 * HUGE_PAGE_BYTES;

static MAPPINGS: AtomicUsize = AtomicUsize::new(0);

/// For `#[global_allocator]`.
#[derive(Clone, Copy, Debug)]
pub struct Allocator;

/// The length of the block's mapping, or `None` if the system allocates it.
fn mapped_length(size: usize, align: usize) -> Option<usize> {
    (size >= HUGE_PAGE_BYTES && align <= PAGE_BYTES).then(|| size.next_multiple_of(HUGE_PAGE_BYTES))
}

/// Zeroed memory, or null.
fn map(length: usize) -> *mut u8 {
    // SAFETY: The mapping is new, at an address that the kernel chooses.
    let start = unsafe {
        libc::mmap(ptr::null_mut(), length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
    };
    if start == MAP_FAILED {
        return ptr::null_mut();
    }
    if MAPPINGS.fetch_add(1, Relaxed) < FEW_MAPPINGS || length >= LONG_BYTES {
        ask_for_huge_pages(start, length);
    }
    start.cast()
}

fn ask_for_huge_pages(start: *mut libc::c_void, length: usize) {
    // SAFETY: This advice changes the contents of no memory, and a kernel without huge pages only refuses it.
    unsafe { libc::madvise(start, length, MADV_HUGEPAGE) };
}

// SAFETY: A block's layout alone decides whether it is a mapping or the system's, and callers must pass the same
// layout for as long as it lives. So each block goes back to where it came from.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout.size(), layout.align()) {
            Some(length) => map(length),
            // SAFETY: The caller's promises are those that the system needs.
            None => unsafe { System.alloc(layout) },
        }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        match mapped_length(layout.size(), layout.align()) {
            Some(length) => map(length),
            // SAFETY: The caller's promises are those that the system needs.
            None => unsafe { System.alloc_zeroed(layout) },
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match mapped_length(layout.size(), layout.align()) {
            Some(length) => {
                MAPPINGS.fetch_sub(1, Relaxed);
                // SAFETY: The block is a mapping of this length, which the caller no longer uses.
                unsafe { libc::munmap(block.cast(), length) };
            }
            // SAFETY: The block is the system's, with this layout.
            None => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (mapped_length(layout.size(), layout.align()), mapped_length(size, layout.align())) {
            // SAFETY: The block is the system's, with this layout.
            (None, None) => unsafe { System.realloc(block, layout, size) },
            (Some(old), Some(new)) => {
                // SAFETY: The block is a mapping of the old length, which a failure leaves as it is.
                let start = unsafe { libc::mremap(block.cast(), old, new, MREMAP_MAYMOVE) };
                if start == MAP_FAILED {
                    return ptr::null_mut();
                } else if new >= LONG_BYTES {
                    ask_for_huge_pages(start, new);
                }
                start.cast()
            }
            // SAFETY: The caller promises that the new size makes a valid layout. The two blocks are apart, and
            // each holds the bytes that are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[global_allocator]
    static ALLOCATOR: Allocator = Allocator;

    #[test]
    fn a_list_keeps_its_items_while_it_grows_and_shrinks_across_the_threshold() {
        let (small, large) = (HUGE_PAGE_BYTES - 1, HUGE_PAGE_BYTES);
        let expected: Vec<u8> = (0..=250).collect::<Vec<u8>>().repeat(large / 50);
        let mut list = Vec::new();
        for size in [100, small, large, large + 1, 5 * large, 2 * large, small, 3 * large, 7] {
            list.truncate(size);
            list.shrink_to(size);
            list.reserve_exact(size - list.len());
            list.extend_from_slice(&expected[list.len()..size]);
            assert!(list.capacity() == size && list == expected[..size], "at {size} bytes");
        }
    }

    #[test]
    fn a_large_block_can_be_zeroed_or_aligned_beyond_a_page() {
        #[derive(Clone, Copy)]
        #[repr(align(8388608))]
        struct Aligned(#[expect(dead_code)] u8);

        drop(vec![1_u8; 3 * HUGE_PAGE_BYTES]);
        assert!(vec![0_u8; 3 * HUGE_PAGE_BYTES].iter().all(|&byte| byte == 0));
        let lists: Vec<Vec<Aligned>> = (0..8).map(|_| Vec::with_capacity(1)).collect();
        assert!(lists.iter().all(|list| list.as_ptr().is_aligned()));
    }

    #[test]
    fn a_request_that_cannot_be_met_fails_and_keeps_the_block() {
        let mut list = vec![7_u8; HUGE_PAGE_BYTES];
        assert!(list.try_reserve_exact(isize::MAX as usize - 2 * HUGE_PAGE_BYTES).is_err());
        assert!(Vec::<u8>::new().try_reserve_exact(isize::MAX as usize).is_err());
        assert!(list.iter().all(|&byte| byte == 7));
    }
}
