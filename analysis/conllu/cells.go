package conllu

import "strings"

const maxDigits = 9

// split cuts a line into its columns. Spaces and tabs after the last column do not count.
func split(line string, cells *[columns]string) bool {
	column, start := 0, 0
	for i := range len(line) {
		if line[i] != '\t' {
			continue
		}
		cells[column] = line[start:i]
		column, start = column+1, i+1
		if column == columns-1 {
			last := line[start:]
			for last != "" && (last[len(last)-1] == ' ' || last[len(last)-1] == '\t') {
				last = last[:len(last)-1]
			}
			cells[column] = last
			return len(last) < 2 || strings.IndexByte(last, '\t') < 0
		}
	}
	return false
}

func isBlankLine(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

func trim(cell string) string {
	if cell != "" && (cell[0] == ' ' || cell[len(cell)-1] == ' ') {
		return strings.Trim(cell, " ")
	}
	return cell
}

func orBlank(cell string) string {
	if cell == "" {
		return Blank
	}
	return cell
}

// tidy is for the columns in which a space at either end can mean nothing.
func tidy(cell string) string { return orBlank(trim(cell)) }

// number reads plain decimal digits, with no sign.
func number(text string) (n int, ok bool) {
	for i := range len(text) {
		digit := text[i] - '0'
		if digit > 9 || i == maxDigits {
			return 0, false
		}
		n = n*10 + int(digit)
	}
	return n, text != ""
}

func numberPair(text, separator string) (first, second int, ok bool) {
	before, after, _ := strings.Cut(text, separator)
	first, firstOK := number(before)
	second, secondOK := number(after)
	return first, second, firstOK && secondOK
}
