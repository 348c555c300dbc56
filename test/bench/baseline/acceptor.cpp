// The speed baseline: a QuickFIX C++ acceptor that answers the benchmark's flow with the right six reports
// and does nothing else: no book, no limits, no failover, and no fsync.
//
// Usage: baseline PORT [DIR]. Sessions LOAD1 to LOAD4 speak FIX 4.2. With DIR it keeps a file store and a file log
// there; without, it keeps nothing. QuickFIX 1.15 listens on every interface, so it runs in a network namespace.
#include <quickfix/Application.h>
#include <quickfix/FileLog.h>
#include <quickfix/FileStore.h>
#include <quickfix/NullStore.h>
#include <quickfix/Session.h>
#include <quickfix/SessionSettings.h>
#include <quickfix/SocketAcceptor.h>

#include <sstream>
#include <string>

class Responder : public FIX::NullApplication {
  long executions = 0;

  void report(const FIX::Message &request, const FIX::SessionID &to, const char *status, int idTag) {
    FIX::Message m;
    m.getHeader().setField(35, "8");
    for (int tag : {38, 54, 55}) m.setField(tag, request.getField(tag));
    for (int tag : {11, 37}) m.setField(tag, request.getField(idTag));
    for (int tag : {39, 150}) m.setField(tag, status);
    for (int tag : {6, 14, 20, 151}) m.setField(tag, "0");
    m.setField(17, std::to_string(++executions));
    FIX::Session::sendToTarget(m, to);
  }

  void fromApp(const FIX::Message &request, const FIX::SessionID &from) throw(
      FIX::FieldNotFound, FIX::IncorrectDataFormat, FIX::IncorrectTagValue, FIX::UnsupportedMessageType) override {
    if (request.getHeader().getField(35) == "F") return report(request, from, "4", 41);
    report(request, from, "0", 11);
    if (request.getField(54) == "2")
      for (int side = 0; side < 2; side++) report(request, from, "2", 11);
  }
};

int main(int argc, char **argv) {
  if (argc < 2) return 2;
  std::stringstream text;
  text << "[DEFAULT]\nConnectionType=acceptor\nBeginString=FIX.4.2\nSenderCompID=VENUE\nUseDataDictionary=N\n"
       << "StartTime=00:00:00\nEndTime=00:00:00\nSocketNodelay=Y\nSocketAcceptPort=" << argv[1] << "\n";
  for (int i = 1; i <= 4; i++) text << "[SESSION]\nTargetCompID=LOAD" << i << "\n";
  FIX::SessionSettings settings(text);
  Responder responder;
  if (argc > 2) {
    FIX::FileStoreFactory store(argv[2]);
    FIX::FileLogFactory log(argv[2]);
    FIX::SocketAcceptor(responder, store, settings, log).block();
  } else {
    FIX::NullStoreFactory store;
    FIX::SocketAcceptor(responder, store, settings).block();
  }
}
