"""The experiments of the two papers, on published tables or on a user's own history."""
