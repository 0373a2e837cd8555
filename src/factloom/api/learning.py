"""The part of `Index` that learns from examples."""

from factloom.api.base import IndexBase


class Learning(IndexBase):
    pass
