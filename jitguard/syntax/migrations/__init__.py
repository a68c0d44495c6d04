"""Database migrations: which files are ones, and what data they drop."""
