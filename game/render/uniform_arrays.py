"""Shader inputs that are updated in place. Panda3D's `empty_array` leaves them uninitialised."""

from panda3d.core import LMatrix4f, PTA_LMatrix4f, PTA_LVecBase4f


def make_vector_array(count: int) -> PTA_LVecBase4f:
    """Return `count` zero vectors."""
    vectors = PTA_LVecBase4f.empty_array(count)
    for index in range(count):
        vectors[index] = (0.0, 0.0, 0.0, 0.0)
    return vectors


def make_matrix_array(count: int) -> PTA_LMatrix4f:
    """Return `count` identity matrices."""
    matrices = PTA_LMatrix4f.empty_array(count)
    for index in range(count):
        matrices[index] = LMatrix4f.ident_mat()
    return matrices
