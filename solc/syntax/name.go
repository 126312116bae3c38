package syntax

// NameOf returns where a function is named, or its keyword if it has no name.
func (f *File) NameOf(function *Function) Range {
	tokens := f.TokensIn(function.Range)
	if len(tokens) > 1 && tokens[1].Kind == Identifier {
		return tokens[1].Range
	}
	return tokens[0].Range
}
