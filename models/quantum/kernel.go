package quantum

// The kernels work on pairs of amplitudes that differ in one bit of the index. The stride is that bit's value.

func applyPortable(state State, stride int, gate *matrix) {
	for start := 0; start < len(state); start += 2 * stride {
		zeros, ones := state[start:][:stride], state[start+stride:][:stride]
		for i, zero := range zeros {
			zeros[i], ones[i] = gate[0]*zero+gate[1]*ones[i], gate[2]*zero+gate[3]*ones[i]
		}
	}
}

// overlapsPortable returns the imaginary part of <bra|P|ket> for P = X, Y and Z on one qubit.
func overlapsPortable(bra, ket State, stride int) (x, y, z float64) {
	dot := func(a, b complex128) float64 { return real(a)*real(b) + imag(a)*imag(b) }
	cross := func(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }
	for start := 0; start < len(ket); start += 2 * stride {
		for zero := start; zero < start+stride; zero++ {
			one := zero + stride
			x += cross(bra[zero], ket[one]) + cross(bra[one], ket[zero])
			y += dot(bra[one], ket[zero]) - dot(bra[zero], ket[one])
			z += cross(bra[zero], ket[zero]) - cross(bra[one], ket[one])
		}
	}
	return x, y, z
}
