"""The practice page. All marking happens here, on the server; the browser only shows it."""
