// Package shortcut hands a command line to the running session's process before the rest of the program has started.
// Initialising the other packages and parsing the line in a new process would take longer than most commands do.
//
// Go initialises packages by name, each once its imports are ready. So this one cannot import os, nor even strings, whose turn comes late.
// It only guesses whom to ask. The session's process parses the line, and turns down whatever it cannot run just as the caller would.
package shortcut

import (
	"slices"
	"strconv"
)

// Mark is the first byte of a Line on the wire. Its size in digits and a line break follow, and then its fields.
const Mark = 0

// Line is a command as it was typed.
type Line struct {
	// Origin is that of the process that sends it.
	Origin string
	Dir    string
	Args   []string
}

// Encode returns the line as it is sent. No field can hold a NUL.
func (l Line) Encode() []byte {
	var fields []byte
	for _, field := range append([]string{l.Origin, l.Dir}, l.Args...) {
		fields = append(append(fields, field...), 0)
	}
	return slices.Concat([]byte{Mark}, []byte(strconv.Itoa(len(fields))+"\n"), fields)
}

// DecodeLine reads the fields that follow the line break.
func DecodeLine(fields []byte) (line Line, ok bool) {
	all := fieldsEndingIn(0, fields)
	if len(all) < 2 {
		return line, false
	}
	return Line{Origin: all[0], Dir: all[1], Args: all[2:]}, true
}

// Answer is what the command prints, and its exit status.
type Answer struct {
	// Declined says that the command has not run.
	Declined       bool
	Status         int
	Stdout, Stderr []byte
}

// Encode returns the answer as it is sent: the status and the two sizes, a line each, and then the output.
func (a Answer) Encode() [][]byte {
	if a.Declined {
		a.Status = -1
	}
	return [][]byte{[]byte(strconv.Itoa(a.Status) + "\n" + strconv.Itoa(len(a.Stdout)) + "\n" + strconv.Itoa(len(a.Stderr)) + "\n"), a.Stdout, a.Stderr}
}

// DecodeAnswer reports false unless data is one whole answer.
func DecodeAnswer(data []byte) (answer Answer, whole bool) {
	const longestHead = 64
	var numbers [3]int
	head, body := fieldsEndingIn('\n', data[:min(len(data), longestHead)]), data
	if len(head) < len(numbers) {
		return answer, false
	}
	for i := range numbers {
		number, err := strconv.Atoi(head[i])
		if err != nil {
			return answer, false
		}
		numbers[i], body = number, body[len(head[i])+1:]
	}
	status, out := numbers[0], numbers[1]
	if out < 0 || out > len(body) || numbers[2] != len(body)-out {
		return answer, false
	}
	return Answer{Declined: status < 0, Status: status, Stdout: body[:out], Stderr: body[out:]}, true
}

func fieldsEndingIn(end byte, data []byte) (fields []string) {
	for i := slices.Index(data, end); i >= 0; i = slices.Index(data, end) {
		fields, data = append(fields, string(data[:i])), data[i+1:]
	}
	return fields
}

// Waiting is a line whose answer had not come by the time that the program had to go on starting.
type Waiting struct {
	// Socket is a file descriptor, and Received what has been read from it.
	Socket   int
	Received []byte
}

var waiting *Waiting

// Unanswered returns this process's line where it is still waiting, and otherwise nil.
func Unanswered() *Waiting { return waiting }
