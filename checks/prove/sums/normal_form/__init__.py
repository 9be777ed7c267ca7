"""The normal forms of finite sums and products, and the steps that lead to them."""
