"""The app: it draws a Lab, and turns keys into its methods."""
