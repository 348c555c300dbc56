package fix

var encryptMethods = []Value{
	{"0", "None", always},
}

var applVerIDs = []Value{
	{"9", "FIX50SP2", only50},
}

var sessionRejectReasons = []Value{
	{"0", "InvalidTagNumber", always},
	{"1", "RequiredTagMissing", always},
	{"4", "TagSpecifiedWithoutAValue", always},
	{"5", "ValueIsIncorrect", always},
	{"6", "IncorrectDataFormatForValue", always},
	{"9", "CompIDProblem", always},
	{"10", "SendingTimeAccuracyProblem", always},
	{"11", "InvalidMsgType", always},
	{"13", "TagAppearsMoreThanOnce", since44},
	{"14", "TagSpecifiedOutOfRequiredOrder", since44},
	{"15", "RepeatingGroupFieldsOutOfOrder", since44},
	{"16", "IncorrectNumInGroupCount", since44},
	{"99", "Other", since44},
}

var businessRejectReasons = []Value{
	{"0", "Other", always},
	{"3", "UnsupportedMessageType", always},
	{"4", "ApplicationNotAvailable", always},
	{"6", "NotAuthorized", since44},
}
