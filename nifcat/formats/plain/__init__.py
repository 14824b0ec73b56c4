"""The formats that are not RDF. nifcat finds every module here, and reads its `FORMATS`."""
