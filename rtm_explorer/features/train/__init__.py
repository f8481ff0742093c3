"""The Train page: training the models, and judging them."""
