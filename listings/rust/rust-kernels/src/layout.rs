//! Holding a struct in CUDA C++ to the layout of one in Rust.

use pattern_kit::Element;

/// One field of a struct, as Rust has laid it out.
pub struct Field {
    name: &'static str,
    offset: usize,
    cuda_type: &'static str,
}

impl Field {
    /// The field at `offset`. The function is never called, and only gives its type.
    pub fn new<S, T: Element>(
        name: &'static str,
        offset: usize,
        _: fn(S) -> T,
    ) -> Self {
        Self { name, offset, cuda_type: T::CUDA }
    }
}

/// CUDA C++ that compiles only after a struct with this name and this layout.
///
/// Each field must be a [`pattern_kit::Element`], and all must be listed, in order.
///
/// ```
/// #[repr(C)]
/// struct Span {
///     start: u32,
///     len: u32,
/// }
/// let checks = rust_kernels::same_layout!(Span { start, len });
/// let compile = |span: &str| {
///     cuda_kit::compile_to(cuda_kit::Format::Ptx, &format!("{span}\n{checks}"), "sm_75")
/// };
/// assert!(compile("struct Span { unsigned start, len; };").is_ok());
/// assert!(compile("struct Span { unsigned len, start; };").is_err());
/// ```
// ANCHOR: same_layout
#[macro_export]
macro_rules! same_layout {
    ($name:ident { $($field:ident),+ $(,)? }) => {{
        // With no `..`, this pattern compiles only if every field is listed.
        let _ = |$name { $($field: _),+ }: $name| ();
        let fields = [$($crate::layout::Field::new(
            stringify!($field),
            ::core::mem::offset_of!($name, $field),
            |whole: $name| whole.$field,
        )),+];
        $crate::layout::assertions::<$name>(stringify!($name), &fields)
    }};
}
// ANCHOR_END: same_layout

/// What [`same_layout!`](crate::same_layout) gives for the struct `S`.
// ANCHOR: assertions
pub fn assertions<S>(name: &str, fields: &[Field]) -> String {
    let (size, align) = (size_of::<S>(), align_of::<S>());
    let mut facts = vec![
        (format!("sizeof({name}) == {size}"), format!("{name} takes {size} bytes")),
        (
            format!("alignof({name}) == {align}"),
            format!("{name} is aligned to {align}"),
        ),
    ];
    for Field { name: field, offset, cuda_type } in fields {
        facts.push((
            format!("__INTADDR__(&(({name}*)0)->{field}) == {offset}"),
            format!("{name}.{field} is at byte {offset}"),
        ));
        facts.push((
            format!("Same<decltype({name}::{field}), {cuda_type}>::value"),
            format!("{name}.{field} is {cuda_type}"),
        ));
    }
    let assert =
        |(test, fact)| format!("static_assert({test}, \"in Rust, {fact}\");\n");
    let asserts = String::from_iter(facts.into_iter().map(assert));
    // ANCHOR_END: assertions
    // A field that only C++ has can hide in the padding, so count them too.
    let names = Vec::from_iter(fields.iter().map(|field| field.name)).join(", ");
    format!(
        "\n#line 1 \"layout of {name}\"\n\
         namespace layout_of_{name} {{\n\
         template <class A, class B> struct Same {{ enum {{ value = 0 }}; }};\n\
         template <class A> struct Same<A, A> {{ enum {{ value = 1 }}; }};\n\
         {asserts}\
         __device__ inline void count({name}& whole) {{\n\
         #line 1 \"in Rust, {name} has only these fields: {names}\"\n\
         [[maybe_unused]] auto& [{names}] = whole;\n\
         }}\n}}\n"
    )
}
