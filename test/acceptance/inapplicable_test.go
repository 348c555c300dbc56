package acceptance

// inapplicable lists the scripts that the venue does not follow, in every dialect unless the name has a folder. Each
// must pass up to the expectation that has stopsAt in it, and fail there.
var inapplicable = map[string]struct{ stopsAt, because string }{
	"14a_BadField": {
		"45=2 372=0 373=0 371=999",
		"the venue ignores a tag that it does not know, so that members need not strip their own",
	},
	"14c_TagNotDefinedForMsgType": {
		"45=2 372=0 373=2",
		"the venue ignores a standard tag that it does not read in a message",
	},
	"14e_IncorrectEnumValue": {
		"45=2 372=D 373=5 371=21",
		"the venue checks the values of the fields that it reads, and HandlInst and SecurityType are not among them",
	},
	"14g_HeaderBodyTrailerFieldsOutOfOrder": {
		"35=3 34=2 45=2 372=D",
		"the venue takes fields in any order after 8, 9 and 35",
	},
	"fix50sp2/14b_RequiredFieldMissing": {
		"45=3 372=D 373=1 371=54",
		"its order lacks both Side and Symbol, and the venue, which requires Symbol in every dialect, names that one",
	},
	"19a_PossResendMessageThatHAsAlreadyBeenSent": {
		"35=5 34=3",
		"PossResend is for the application to handle, and the venue answers a known ClOrdID with the order's status",
	},
	"2m_BodyLengthValueNotCorrect": {
		"35=8 11=ID 34=5",
		"it expects a BodyLength that is too long to swallow the next message; the venue finds that message, and so sees a gap",
	},
}
