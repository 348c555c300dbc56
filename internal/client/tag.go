package client

// The message types that the client sends or acts on.
const (
	msgHeartbeat                 = "0"
	msgTestRequest               = "1"
	msgResendRequest             = "2"
	msgSequenceReset             = "4"
	msgLogout                    = "5"
	msgExecutionReport           = "8"
	msgLogon                     = "A"
	msgNewOrderSingle            = "D"
	msgOrderCancelRequest        = "F"
	msgOrderCancelReplaceRequest = "G"
	msgOrderStatusRequest        = "H"
)

// The tags that it writes or looks for.
const (
	tagBeginSeqNo       = 7
	tagBeginString      = 8
	tagBodyLength       = 9
	tagCheckSum         = 10
	tagClOrdID          = 11
	tagCumQty           = 14
	tagExecTransType    = 20
	tagHandlInst        = 21
	tagLastPx           = 31
	tagLastQty          = 32
	tagMsgSeqNum        = 34
	tagMsgType          = 35
	tagNewSeqNo         = 36
	tagOrderID          = 37
	tagOrderQty         = 38
	tagOrdStatus        = 39
	tagOrdType          = 40
	tagOrigClOrdID      = 41
	tagPossDupFlag      = 43
	tagPrice            = 44
	tagRefSeqNum        = 45
	tagSenderCompID     = 49
	tagSendingTime      = 52
	tagSide             = 54
	tagSymbol           = 55
	tagTargetCompID     = 56
	tagText             = 58
	tagTimeInForce      = 59
	tagTransactTime     = 60
	tagRawDataLength    = 95
	tagRawData          = 96
	tagEncryptMethod    = 98
	tagHeartBtInt       = 108
	tagTestReqID        = 112
	tagOrigSendingTime  = 122
	tagGapFillFlag      = 123
	tagResetSeqNumFlag  = 141
	tagExecType         = 150
	tagLeavesQty        = 151
	tagUsername         = 553
	tagPassword         = 554
	tagApplVerID        = 1128
	tagDefaultApplVerID = 1137
)
