package nn

import "math"

// CrossEntropy is the mean, over rows, of the negative log-probability that a softmax gives to the row's class.
func (t *Tape) CrossEntropy(logits *Tensor, classes []int) *Tensor {
	logits.mustBe(len(classes), logits.Cols)
	slopes, loss := t.blank(logits.Rows, logits.Cols), 0.0
	for row, class := range classes {
		largest, slope := kernels.largest(logits.Row(row)), slopes.Row(row)
		total := kernels.expSum(slope, logits.Row(row), 1, -largest)
		loss += math.Log(float64(total)) + float64(largest-logits.Row(row)[class])
		kernels.affine(slope, slope, 1/total, 0)
		slope[class]--
	}
	return t.meanLoss(logits, slopes, loss, len(classes))
}

// Unknown is a target that FocalLoss leaves out.
const Unknown = -1

// FocalLoss is the mean binary cross-entropy of sigmoids, each weighted by its error to the power gamma.
// A gamma of 0 gives plain cross-entropy. Targets are 0, 1 or Unknown.
func (t *Tape) FocalLoss(logits, targets *Tensor, gamma float64) *Tensor {
	targets.mustBe(logits.Rows, logits.Cols)
	slopes, loss := t.Zeros(logits.Rows, logits.Cols), 0.0
	for index, target := range targets.Data {
		if target == Unknown {
			continue
		}
		sign := float64(2*target - 1)
		margin := sign * float64(logits.Data[index])
		surprise := max(-margin, 0) + math.Log1p(math.Exp(-math.Abs(margin)))
		right := math.Exp(-surprise)
		weight := math.Pow(1-right, gamma)
		loss += weight * surprise
		slopes.Data[index] = float32(-sign * weight * (gamma*right*surprise + 1 - right))
	}
	return t.meanLoss(logits, slopes, loss, len(targets.Data))
}

// SquaredError is the mean of the squared differences.
func (t *Tape) SquaredError(x, targets *Tensor) *Tensor {
	targets.mustBe(x.Rows, x.Cols)
	slopes := t.blank(x.Rows, x.Cols)
	fill(slopes.Data, func(index int) float32 { return 2 * (x.Data[index] - targets.Data[index]) })
	return t.meanLoss(x, slopes, float64(kernels.dot(slopes.Data, slopes.Data))/4, len(x.Data))
}

// meanLoss averages a total over count terms, given its slope in each element of x.
func (t *Tape) meanLoss(x, slopes *Tensor, total float64, count int) *Tensor {
	out, terms := t.blank(1, 1), float32(max(count, 1))
	out.Data[0] = float32(total) / terms
	return t.derive(out, func(grad *Tensor) { kernels.addScaled(t.Grad(x).Data, slopes.Data, grad.Data[0]/terms) }, x)
}
