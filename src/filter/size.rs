//! Vectors and matrices whose size is fixed at compile time or chosen at run time, behind one bound.

use nalgebra::allocator::Allocator;
use nalgebra::{DefaultAllocator, Dim, IsContiguous, Matrix, OMatrix, OVector, Scalar, StorageMut, U1};

pub type Vector<N, T = f64> = Matrix<T, N, U1, <N as Size>::Column<T>>;
pub type Square<N, T = f64> = Matrix<T, N, N, <N as Size>::Grid<T>>;

/// A number of states. It hides nalgebra's allocator bounds from the rest of the crate.
pub trait Size: Dim {
    type Column<T: Scalar>: StorageMut<T, Self> + IsContiguous + Clone;
    type Grid<T: Scalar>: StorageMut<T, Self, Self> + IsContiguous + Clone;

    fn vector<T: Scalar + Default>(self) -> Vector<Self, T>;
    fn square<T: Scalar + Default>(self) -> Square<Self, T>;
}

impl<N: Dim> Size for N
where
    DefaultAllocator: Allocator<N> + Allocator<N, N>,
{
    type Column<T: Scalar> = <DefaultAllocator as Allocator<N>>::Buffer<T>;
    type Grid<T: Scalar> = <DefaultAllocator as Allocator<N, N>>::Buffer<T>;

    fn vector<T: Scalar + Default>(self) -> Vector<N, T> {
        OVector::from_element_generic(self, U1, T::default())
    }

    fn square<T: Scalar + Default>(self) -> Square<N, T> {
        OMatrix::from_element_generic(self, self, T::default())
    }
}

/// The columns of a square matrix as slices, which the compiler turns into SIMD loops.
#[inline(always)]
pub fn columns<N: Size, T: Scalar>(matrix: &Square<N, T>) -> std::slice::ChunksExact<'_, T> {
    matrix.as_slice().chunks_exact(matrix.nrows())
}

#[inline(always)]
pub fn columns_mut<N: Size, T: Scalar>(matrix: &mut Square<N, T>) -> std::slice::ChunksExactMut<'_, T> {
    let rows = matrix.nrows();
    matrix.as_mut_slice().chunks_exact_mut(rows)
}

/// a · b. nalgebra's own sums in an order that depends on the type; replay needs the same bits at every size.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// y += scale · x
#[inline(always)]
pub fn add_scaled(y: &mut [f64], scale: f64, x: &[f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y += scale * x;
    }
}

/// product = matrix · x, where a short `x` stands for one that ends in zeros.
#[inline(always)]
pub fn multiply<N: Size>(product: &mut [f64], matrix: &Square<N>, x: &[f64]) {
    // Adding to −0 changes nothing, so the compiler drops the first addition.
    product.fill(-0.0);
    for (column, &x) in columns::<N, f64>(matrix).zip(x) {
        add_scaled(product, x, column);
    }
}
