"""The measures. nifcat finds every module here, and offers its subclass of `Measure`."""
