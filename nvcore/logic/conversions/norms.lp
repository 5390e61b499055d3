% What norms mean. Times are day numbers, in which 1 January of the year 1 is day 1.
%
% A contract gives  norm(Clause, duty|ban|permission|exemption, Act, Period, Day)  for each day on which one arises.
% A log gives       happens(Act, Day), start(Day) and today(Day), with every event between the two.
% An exception gives  lifted(Clause, Act, Day).  holiday(Day) is no business day. A worded period has no known end.
#defined lifted/3. #defined holiday/1. #defined norm/5. #defined met/3. #defined watch/3. #defined imposes/3. #defined happens/2.

arises(C,F,A,P,T) :- norm(C,F,A,P,T), today(N), T <= N, not gone(C,A,T).
gone(C,A,T) :- lifted(C,A,T).
gone(C,A,T+1) :- gone(C,A,T), today(N), T < N.
so_far(C,K,T) :- met(C,K,T).
so_far(C,K,T+1) :- so_far(C,K,T), today(N), T < N.

% next(A,T,U): seen from day T, the act next happens on day U.
next(A,U,U) :- happens(A,U).
next(A,T-1,U) :- next(A,T,U), not happens(A,T-1), start(S), S < T.

% ends(T,P,E): the period P from day T has its last day on E. Day T itself is not counted.
runs(T,P) :- arises(_,_,_,P,T).
runs(T,P) :- clock(_,_,P,T).
ends(T,days(K),T+K) :- runs(T,days(K)).
ends(T,weeks(K),T+7*K) :- runs(T,weeks(K)).
ends(T,hours(K),T+(K+23)/24) :- runs(T,hours(K)).
ends(T,business_days(K),D) :- worked(T,K,D,K).
worked(T,K,T,0) :- runs(T,business_days(K)).
worked(T,K,D+1,J+1) :- worked(T,K,D,J), J < K, D\7 < 5, not holiday(D+1).
worked(T,K,D+1,J) :- worked(T,K,D,J), J < K, D\7 >= 5.
worked(T,K,D+1,J) :- worked(T,K,D,J), J < K, holiday(D+1).
ends(T,P,E) :- same_day(T,P,E,Last), E <= Last.
ends(T,P,Last) :- same_day(T,P,E,Last), E > Last.

% Months are numbered from March of the year 0, which puts each leap day at the end of a year.
in_months(T,months(K),K) :- runs(T,months(K)).
in_months(T,years(K),12*K) :- runs(T,years(K)).
near(T,(T+305)*400/12175+(-4..2)) :- in_months(T,_,_).
month(M+(0..1);M+K+(0..1)) :- near(T,M), in_months(T,_,K).
first(M,365*Y+Y/4-Y/100+Y/400+(153*(M\12)+2)/5-305) :- month(M), Y = M/12.
same_day(T,P,G+T-F,H-1) :- in_months(T,P,K), near(T,M), first(M,F), first(M+1,L), F <= T, T < L,
                           first(M+K,G), first(M+K+1,H).

in_time(A,P,T) :- ends(T,P,E), next(A,T,U), U <= E.

% A condition's period runs from each day on which another clause makes the act a duty, or else from the start.
clock(C,A,P,T) :- watch(C,A,P), arises(D,duty,A,_,T), D != C.
clock(C,A,P,T) :- watch(C,A,P), start(T), not imposed(C,A).
imposed(C,A) :- watch(C,A,_), imposes(D,A,_), D != C.
timely(C,A,P,U) :- clock(C,A,P,T), in_time(A,P,T), next(A,T,U).
omitted(C,A,P,E+1) :- clock(C,A,P,T), ends(T,P,E), not in_time(A,P,T), today(N), E < N.

% Without a period of its own, an omission is a missed deadline. Where there is no deadline it lasts until the act.
omitted(C,A,unlimited,E+1) :- watch(C,A,unlimited), missed(D,A,_,E), D != C.
omitted(C,A,unlimited,T) :- watch(C,A,unlimited), start(T), not has_deadline(C,A).
lifted(C,B,T) :- omitted(C,A,unlimited,_), not has_deadline(C,A), happens(A,T), norm(C,_,B,_,_).
has_deadline(C,A) :- watch(C,A,_), imposes(D,A,P), D != C, P != unlimited.

% in_force(C,F,A,T,E): on day T the norm holds, and it will until day E. A duty ends once it is done.
in_force(C,F,A,T,E) :- arises(C,F,A,P,T), ends(T,P,E).
in_force(C,F,A,T,#sup) :- arises(C,F,A,unlimited,T).
in_force(C,F,A,T+1,E) :- in_force(C,F,A,T,E), F != duty, T < E, today(N), T < N, not gone(C,A,T+1).
in_force(C,duty,A,T+1,E) :- in_force(C,duty,A,T,E), not happens(A,T), T < E, today(N), T < N, not gone(C,A,T+1).

missed(C,A,T,E) :- arises(C,duty,A,P,T), ends(T,P,E), not in_time(A,P,T), today(N), E < N, not gone(C,A,E).
open(C,A,T,E) :- arises(C,duty,A,P,T), ends(T,P,E), not in_time(A,P,T), today(N), N <= E, not gone(C,A,N).
open(C,A,T,unlimited) :- arises(C,duty,A,unlimited,T), not next(A,T,_), today(N), not gone(C,A,N).
breach(C,A,T) :- in_force(C,ban,A,T,_), happens(A,T).

% A ban that ends before a duty does still leaves time to do the act.
clash(C,duty,D,ban,A,T) :- in_force(C,duty,A,T,E), in_force(D,ban,A,T,L), E <= L.
clash(C,permission,D,ban,A,T) :- in_force(C,permission,A,T,_), in_force(D,ban,A,T,_).
clash(C,duty,D,exemption,A,T) :- in_force(C,duty,A,T,_), in_force(D,exemption,A,T,_).
conflict(C,F,D,G,A,T) :- clash(C,F,D,G,A,T), not clash(C,F,D,G,A,T-1).

#show missed/4. #show open/4. #show breach/3. #show conflict/6.
