"""What people look at: statements of exercises, feedback pages, pictures and terminal output."""
