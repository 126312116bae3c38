//go:build !amd64

package quantum

func apply(state State, stride int, gate *matrix) { applyPortable(state, stride, gate) }

func overlaps(bra, ket State, stride int) (x, y, z float64) {
	return overlapsPortable(bra, ket, stride)
}
