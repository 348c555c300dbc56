package message

// standardTags are common in members' logs, though the venue may make no use of them.
const standardTags = `
12=Commission 13=CommType 15=Currency 19=ExecRefID 22=SecurityIDSource 23=IOIID 29=LastCapacity 30=LastMkt 47=Rule80A
48=SecurityID 53=Quantity 62=ValidUntilTime 63=SettlType 64=SettlDate 65=SymbolSfx 66=ListID 70=AllocID 75=TradeDate
76=ExecBroker 77=PositionEffect 80=AllocQty 81=ProcessCode 89=Signature 90=SecureDataLen 91=SecureData 93=SignatureLength
100=ExDestination 106=Issuer 107=SecurityDesc 109=ClientID 113=ReportToExch 114=LocateReqd 117=QuoteID 118=NetMoney
119=SettlCurrAmt 120=SettlCurrency 127=DKReason 131=QuoteReqID 132=BidPx 133=OfferPx 134=BidSize 135=OfferSize
136=NoMiscFees 137=MiscFeeAmt 138=MiscFeeCurr 139=MiscFeeType 140=PrevClosePx 146=NoRelatedSym 148=Headline
167=SecurityType 198=SecondaryOrderID 200=MaturityMonthYear 201=PutOrCall 202=StrikePrice 204=CustomerOrFirm 205=MaturityDay
207=SecurityExchange 212=XmlDataLen 213=XmlData 231=ContractMultiplier 234=StipulationValue 262=MDReqID
263=SubscriptionRequestType 264=MarketDepth 265=MDUpdateType 266=AggregatedBook 267=NoMDEntryTypes 268=NoMDEntries
269=MDEntryType 270=MDEntryPx 271=MDEntrySize 272=MDEntryDate 273=MDEntryTime 278=MDEntryID 279=MDUpdateAction
281=MDReqRejReason 290=MDEntryPositionNo 320=SecurityReqID 321=SecurityRequestType 322=SecurityResponseID
324=SecurityStatusReqID 325=UnsolicitedIndicator 326=SecurityTradingStatus 335=TradSesReqID 337=ContraTrader
340=TradSesStatus 346=NumberOfOrders 347=MessageEncoding 354=EncodedTextLen 355=EncodedText 369=LastMsgSeqNumProcessed
375=ContraBroker 376=ComplianceID 377=SolicitedFlag 381=GrossTradeAmt 382=NoContraBrokers 383=MaxMessageSize 384=NoMsgTypes
385=MsgDirection 439=ClearingFirm 440=ClearingAccount 442=MultiLegReportingType 456=SecurityAltIDSource 460=Product
461=CFICode 464=TestMessageIndicator 526=SecondaryClOrdID 528=OrderCapacity 529=OrderRestrictions 530=MassCancelRequestType
531=MassCancelResponse 532=MassCancelRejectReason 533=TotalAffectedOrders 541=MaturityDate 544=CashMargin 555=NoLegs
568=TradeRequestID 571=TradeReportID 581=AccountType 582=CustOrderCapacity 583=ClOrdLinkID 584=MassStatusReqID
585=MassStatusReqType 586=OrigOrdModTime 600=LegSymbol 625=TradingSessionSubID 627=NoHops 628=HopCompID 629=HopSendingTime
630=HopRefID 660=AcctIDSource 768=NoTrdRegTimestamps 769=TrdRegTimestamp 770=TrdRegTimestampType 797=CopyMsgIndicator
828=TrdType 848=TargetStrategyParameters 849=ParticipationRate 911=TotNumReports 912=LastRptRequested 1003=TradeID
1028=ManualOrderIndicator 1031=CustOrderHandlingInst 1129=CstmApplVerID 1156=ApplExtID 1300=MarketSegmentID 1301=MarketID
1407=DefaultApplExtID 1408=DefaultCstmApplVerID 1409=SessionStatus 1724=OrderOrigination 2376=PartyRoleQualifier
2593=NoOrderAttributes 2594=OrderAttributeType 2595=OrderAttributeValue 2964=SelfMatchPreventionInstruction`

// standardValues are likewise for the values of tags.
var standardValues = map[int]string{
	20: "1=Cancel 2=Correct",
	22: "1=CUSIP 2=SEDOL 4=ISIN 5=RIC 8=ExchangeSymbol A=BloombergSymbol",
	29: "1=Agent 2=CrossAsAgent 3=CrossAsPrincipal 4=Principal",
	35: `6=IOI 7=Advertisement B=News C=Email E=NewOrderList J=AllocationInstruction P=AllocationInstructionAck Q=DontKnowTrade
		R=QuoteRequest S=Quote V=MarketDataRequest W=MarketDataSnapshotFullRefresh X=MarketDataIncrementalRefresh
		Y=MarketDataRequestReject Z=QuoteCancel c=SecurityDefinitionRequest d=SecurityDefinition e=SecurityStatusRequest
		f=SecurityStatus g=TradingSessionStatusRequest h=TradingSessionStatus i=MassQuote j=BusinessMessageReject n=XMLnonFIX
		q=OrderMassCancelRequest r=OrderMassCancelReport s=NewOrderCross x=SecurityListRequest y=SecurityList AB=NewOrderMultileg
		AD=TradeCaptureReportRequest AE=TradeCaptureReport AF=OrderMassStatusRequest BE=UserRequest BF=UserResponse`,
	39:  "3=DoneForDay 6=PendingCancel 7=Stopped 9=Suspended A=PendingNew B=Calculated E=PendingReplace",
	40:  "5=MarketOnClose B=LimitOnClose D=PreviouslyQuoted J=MarketIfTouched K=MarketWithLeftOverAsLimit P=Pegged",
	47:  "A=AgencySingleOrder P=Principal",
	59:  "2=AtTheOpening 5=GoodTillCrossing 7=AtTheClose",
	77:  "C=Close O=Open",
	150: "3=DoneForDay 6=PendingCancel 7=Stopped 9=Suspended A=PendingNew B=Calculated E=PendingReplace G=TradeCorrect H=TradeCancel",
	269: "0=Bid 1=Offer 2=Trade",
	279: "0=New 1=Change 2=Delete",
	447: "B=BIC C=GeneralIdentifier D=Proprietary G=MIC N=LegalEntityIdentifier P=ShortCodeIdentifier",
	452: `1=ExecutingFirm 3=ClientID 4=ClearingFirm 5=InvestorID 7=EnteringFirm 11=OrderOriginationTrader 12=ExecutingTrader
		13=OrderOriginationFirm 17=ContraFirm 24=CustomerAccount 26=CorrespondentBroker 36=EnteringTrader 122=InvestmentDecisionMaker`,
	528:  "A=Agency G=Proprietary I=Individual P=Principal R=RisklessPrincipal W=AgentForOtherMember",
	2376: "22=Algorithm 23=FirmOrLegalEntity 24=NaturalPerson",
}
