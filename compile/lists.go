package compile

import "geak/lang/check"

// IntLists is the type of an argument or a result that holds lists of ints of any lengths, such as routes.
// The host sets it with SetLists, and reads it with Ints and Unflatten.
var IntLists = check.IntLists

// Unflatten splits a vector in which each list follows its length.
func Unflatten(flat []int64) [][]int {
	lists, room := [][]int{}, make([]int, len(flat))
	for i, x := range flat {
		room[i] = int(x)
	}
	for len(room) > 0 {
		end := 1 + room[0]
		lists, room = append(lists, room[1:end:end]), room[end:]
	}
	return lists
}
