package presets

// UserAgent returns what the platform's browser sends. chromeMajor is the real browser's major version.
func (p Platform) UserAgent(chromeMajor string) string {
	const safari = " like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1"
	chrome := ") AppleWebKit/537.36 (KHTML, like Gecko) Chrome/" + chromeMajor + ".0.0.0"
	switch p {
	case IOS:
		return "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5" + safari
	case IPadOS:
		return "Mozilla/5.0 (iPad; CPU OS 17_5" + safari
	case Android:
		return "Mozilla/5.0 (Linux; Android 14; Pixel 7" + chrome + " Mobile Safari/537.36"
	default:
		return "Mozilla/5.0 (X11; Linux x86_64" + chrome + " Safari/537.36"
	}
}

// Identity is what a platform tells of itself beside its user agent.
type Identity struct {
	// NavigatorPlatform is navigator.platform.
	NavigatorPlatform string
	// System is the platform in client hints. It is empty for Safari, which sends none.
	System, SystemVersion, Architecture, Model string
}

// Identity returns the platform's client hints and navigator.platform.
func (p Platform) Identity() Identity {
	switch p {
	case IOS:
		return Identity{NavigatorPlatform: "iPhone"}
	case IPadOS:
		return Identity{NavigatorPlatform: "iPad"}
	case Android:
		return Identity{NavigatorPlatform: "Linux armv81", System: "Android", SystemVersion: "14.0.0", Model: "Pixel 7"}
	default:
		return Identity{NavigatorPlatform: "Linux x86_64", System: "Linux", Architecture: "x86"}
	}
}
