// Package browsertest tests gait play in Chromium and Firefox, through real key and mouse events.
//
// It uses the browsers that GAIT_BROWSER and GAIT_FIREFOX name, or else those on the
// PATH. Without one its tests skip, unless CI is set.
package browsertest
