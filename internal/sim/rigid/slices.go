package rigid

// resize returns a slice of a length, whose contents are left over from before.
func resize[T any](s []T, length int) []T {
	if length > cap(s) {
		return make([]T, length, length+length/4)
	}
	return s[:length]
}

// sortBy is a Shell sort, as each use of slices.Sort adds several kilobytes to a browser's download.
func sortBy[T any](s []T, key func(*T) int64) {
	for gap := len(s); gap > 1; {
		gap = gap*3/10 | 1
		for i := gap; i < len(s); i++ {
			k := key(&s[i])
			for j := i; j >= gap && k < key(&s[j-gap]); j -= gap {
				s[j], s[j-gap] = s[j-gap], s[j]
			}
		}
	}
}

// sortNumbers is quick for the few that most queries find.
func sortNumbers(s []int32) {
	if len(s) > 16 {
		sortBy(s, func(i *int32) int64 { return int64(*i) })
		return
	}
	for i := 1; i < len(s); i++ {
		for j := i; j > 0 && s[j] < s[j-1]; j-- {
			s[j], s[j-1] = s[j-1], s[j]
		}
	}
}
