package message

// standardTags are common in members' logs, and are not in the venue's own dictionary.
const standardTags = `
23=IOIID 29=LastCapacity 30=LastMkt 53=Quantity 62=ValidUntilTime 66=ListID 70=AllocID 75=TradeDate 81=ProcessCode
113=ReportToExch 117=QuoteID 118=NetMoney 119=SettlCurrAmt 127=DKReason 131=QuoteReqID 132=BidPx 133=OfferPx 134=BidSize
135=OfferSize 136=NoMiscFees 137=MiscFeeAmt 138=MiscFeeCurr 139=MiscFeeType 140=PrevClosePx 148=Headline
198=SecondaryOrderID 205=MaturityDay 231=ContractMultiplier 290=MDEntryPositionNo 337=ContraTrader 375=ContraBroker
381=GrossTradeAmt 382=NoContraBrokers 384=NoMsgTypes 385=MsgDirection 442=MultiLegReportingType 541=MaturityDate
544=CashMargin 555=NoLegs 568=TradeRequestID 571=TradeReportID 582=CustOrderCapacity 586=OrigOrdModTime 600=LegSymbol
627=NoHops 628=HopCompID 629=HopSendingTime 630=HopRefID 768=NoTrdRegTimestamps 769=TrdRegTimestamp 770=TrdRegTimestampType
828=TrdType 848=TargetStrategyParameters 849=ParticipationRate 1003=TradeID 1031=CustOrderHandlingInst 1129=CstmApplVerID
1156=ApplExtID 1300=MarketSegmentID 1301=MarketID 1407=DefaultApplExtID 1408=DefaultCstmApplVerID 1724=OrderOrigination
2376=PartyRoleQualifier 2593=NoOrderAttributes 2594=OrderAttributeType 2595=OrderAttributeValue`

// standardValues are likewise for the values of tags.
var standardValues = map[int]string{
	20: "2=Correct",
	22: "1=CUSIP 2=SEDOL 4=ISIN 5=RIC 8=ExchangeSymbol A=BloombergSymbol",
	29: "1=Agent 2=CrossAsAgent 3=CrossAsPrincipal 4=Principal",
	35: `6=IOI 7=Advertisement B=News C=Email E=NewOrderList J=AllocationInstruction P=AllocationInstructionAck Q=DontKnowTrade
		R=QuoteRequest S=Quote Z=QuoteCancel i=MassQuote n=XMLnonFIX s=NewOrderCross AB=NewOrderMultileg
		AD=TradeCaptureReportRequest AE=TradeCaptureReport BE=UserRequest BF=UserResponse`,
	39:  "3=DoneForDay 6=PendingCancel 7=Stopped 9=Suspended A=PendingNew B=Calculated E=PendingReplace",
	47:  "A=AgencySingleOrder P=Principal",
	77:  "C=Close O=Open",
	150: "3=DoneForDay 6=PendingCancel 7=Stopped 9=Suspended A=PendingNew B=Calculated E=PendingReplace G=TradeCorrect",
	447: "B=BIC C=GeneralIdentifier D=Proprietary G=MIC N=LegalEntityIdentifier P=ShortCodeIdentifier",
	452: `1=ExecutingFirm 3=ClientID 4=ClearingFirm 5=InvestorID 7=EnteringFirm 11=OrderOriginationTrader 12=ExecutingTrader
		13=OrderOriginationFirm 17=ContraFirm 24=CustomerAccount 26=CorrespondentBroker 36=EnteringTrader
		122=InvestmentDecisionMaker`,
	2376: "22=Algorithm 23=FirmOrLegalEntity 24=NaturalPerson",
}
