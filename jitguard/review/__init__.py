"""The assessment of a change, and the orders to review it in."""
