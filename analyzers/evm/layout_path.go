package evm

import (
	"strconv"
	"strings"
)

// Layout spells the way from a variable's root slot to its field, alike in all contracts that share the storage.
func (v *Variable) Layout() string {
	return strings.Join(layoutStep.FindAllString(v.path, -1), "") + ":" + strconv.Itoa(v.offset)
}
