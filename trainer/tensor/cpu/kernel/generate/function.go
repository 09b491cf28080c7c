package main

import (
	"fmt"
	"strings"
)

const (
	sliceType = "[]float32"
	intType   = "int"
	floatType = "float32"
)

type argument struct {
	name, kind string
	offset     int
}

// function is a kernel's Go signature, and where its arguments lie in the stack frame.
type function struct {
	name, signature string
	arguments       []argument
	size            int
	returns         bool
}

// newFunction takes a signature in Go's syntax, such as "(y, x []float32, a float32) float32".
func newFunction(name, signature string) *function {
	list, result, _ := strings.Cut(signature[1:], ")")
	f := &function{name: name, signature: signature, returns: result != ""}
	var names []string
	for field := range strings.SplitSeq(list, ", ") {
		name, kind, typed := strings.Cut(field, " ")
		if names = append(names, name); typed {
			for _, name := range names {
				f.add(name, kind)
			}
			names = nil
		}
	}
	return f
}

func (f *function) add(name, kind string) {
	size := 4
	switch kind {
	case sliceType:
		size, f.size = 24, wordAligned(f.size)
	case intType:
		size, f.size = 8, wordAligned(f.size)
	}
	f.arguments = append(f.arguments, argument{name, kind, f.size})
	f.size += size
}

func wordAligned(bytes int) int { return (bytes + 7) &^ 7 }

func (f *function) declaration() string { return "func " + f.name + f.signature }

func (f *function) frameSize() int {
	if f.returns {
		return wordAligned(f.size) + 4
	}
	return f.size
}

func (f *function) find(name string) argument {
	for _, a := range f.arguments {
		if a.name == name {
			return a
		}
	}
	return argument{}
}

// operand is the assembler's name for an argument, or for the start of a slice.
func (f *function) operand(name string) string {
	a := f.find(name)
	if a.kind == sliceType {
		name += "_base"
	}
	return fmt.Sprintf("%s+%d(FP)", name, a.offset)
}

func (f *function) lengthOperand(name string) string {
	return fmt.Sprintf("%s_len+%d(FP)", name, f.find(name).offset+8)
}

func (f *function) resultOperand() string { return fmt.Sprintf("ret+%d(FP)", wordAligned(f.size)) }
