package quantum

// A Classifier is a trained model over features between 0 and 1. Its exported fields are all there is to store.
type Classifier interface {
	// Prepare checks a decoded model against the number of features, and makes it ready for concurrent use.
	Prepare(width int) error
	// Decide returns a margin that is positive for the positive class. The row must pass classical.CheckRow.
	Decide(row []float64) float64
	// Noisy returns Decide as it would be under noise.
	Noisy(noise Noise) func(row []float64) float64
}
