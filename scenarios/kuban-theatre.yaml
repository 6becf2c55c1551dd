# yaml-language-server: $schema=airsim.schema.json
# The map, forces and cards are invented for play. They are not history.
name: Kuban
russian: Кубань
description: The board and forces of the kuban campaign, waiting for orders files
turns: 10
rules: {scramble: instant, relocate: true}
map:
  columns: 24
  rows: 14
  places: {Krymskaya: "1107", Myskhako: "0912", Novorossiysk: "0811", Kievskoye: "1104", Abinskaya: "1508"}
  russian: {Krymskaya: Крымская, Myskhako: Мысхако, Novorossiysk: Новороссийск, Kievskoye: Киевское, Abinskaya: Абинская}
  terrain:
    sea: ["0113", "0114", "0213", "0214", "0313", "0314", "0413", "0414", "0513", "0514", "0613", "0614",
          "0713", "0714", "0813", "0814", "0913", "0914", "1013", "1014", "1114", "1214", "1314"]
    town: [Krymskaya, Novorossiysk, Abinskaya, Kievskoye]
aircraft:
  Yak-1: {base: LaGG-3, russian: Як-1, speed: 4, maneuver: 5/4, firepower: 5, protection: 2}
  P-39: {base: LaGG-3, russian: Аэрокобра, speed: 5, maneuver: 4/3, firepower: 7, protection: 2}
  Pe-2: {russian: Пе-2, role: bomber, size: 3, speed: 3, maneuver: 2/2/1, gunners: 3/2/1, accuracy: 2, protection: 2, bombs: 3, points: 2}
  Bf-109G: {base: Bf-109F2, russian: Ме-109Г, speed: 5, maneuver: 4/3, firepower: 6, protection: 2}
  Fw-190: {base: Bf-109F2, russian: ФВ-190, speed: 5, maneuver: 3, firepower: 8, protection: 3}
  He-111: {russian: Хе-111, role: bomber, size: 3, speed: 2, maneuver: 1, gunners: 4/3/2, accuracy: 2, protection: 2, bombs: 3, points: 2}
  Fw-189: {base: Hs-126, russian: Рама, speed: 2, maneuver: 3/2, gunners: 3/2, accuracy: 2, protection: 2}
airfields:
  krasnodar: {side: soviet, hex: "2306", strength: 24, points: 4, russian: Краснодар}
  gelendzhik: {side: soviet, hex: "1813", strength: 24, points: 4, russian: Геленджик}
  anapa: {side: german, hex: "0309", strength: 24, points: 4, russian: Анапа}
  kerch: {side: german, hex: "0103", strength: 24, points: 4, russian: Керчь}
sites:
  bridgehead: {side: soviet, kind: target, hex: Myskhako, strength: 14, points: 9, russian: Плацдарм}
  army: {side: soviet, kind: target, hex: Abinskaya, strength: 12, points: 8, sight: 3, russian: 56-я армия}
  railhead: {side: soviet, kind: target, hex: "1702", strength: 11, points: 6, russian: Станция}
  stores: {side: soviet, kind: target, hex: "1807", strength: 4, points: 6, hidden: true, russian: Советский склад}
  guns: {side: soviet, kind: flak, hex: "1409", hidden: true, points: 2, russian: Советская батарея}
  jaegers: {side: german, kind: target, hex: Krymskaya, strength: 11, points: 8, sight: 3, russian: Егеря}
  panzers: {side: german, kind: target, hex: "0601", strength: 8, points: 8, route: ["0604", Kievskoye], start: 9, russian: Танковая колонна}
  harbour: {side: german, kind: target, hex: "0612", strength: 7, points: 6, russian: Причал}
  dump: {side: german, kind: target, hex: "0705", strength: 4, points: 6, hidden: true, russian: Склад}
  battery: {side: german, kind: flak, hex: "1007", hidden: true, points: 2, russian: Немецкая батарея}
  # Both sides know of these guns. They make it dear to circle over an airfield, or to bomb one.
  krasnodar-flak: {side: soviet, kind: flak, hex: "2307", range: 3, firepower: 7, accuracy: 3, strength: 16, russian: ПВО Краснодара}
  gelendzhik-flak: {side: soviet, kind: flak, hex: "1913", range: 3, firepower: 7, accuracy: 3, strength: 16, russian: ПВО Геленджика}
  anapa-flak: {side: german, kind: flak, hex: "0208", range: 3, firepower: 7, accuracy: 3, strength: 16, russian: ПВО Анапы}
  kerch-flak: {side: german, kind: flak, hex: "0104", range: 3, firepower: 7, accuracy: 3, strength: 16, russian: ПВО Керчи}
objectives:
  hold: {name: Hold the bridgehead, russian: Удержать плацдарм, side: soviet, type: survive, site: bridgehead, points: 1}
  rear: {name: Scout the German rear, russian: Разведать немецкий тыл, side: soviet, type: recon, hex: "0806", points: 2}
  line: {name: Hold the line, russian: Удержать рубеж, side: german, type: survive, site: jaegers, points: 2}
  road: {name: Watch the road, russian: Следить за дорогой, side: german, type: recon, hex: "1608", points: 3}
flights:
  yak1: {aircraft: Yak-1, airfield: gelendzhik, russian: Як-1 № 1}
  yak2: {aircraft: Yak-1, airfield: gelendzhik, pilots: novice, russian: Як-1 № 2}
  cobra1: {aircraft: P-39, airfield: krasnodar, pilots: ace, russian: Аэрокобра № 1}
  cobra2: {aircraft: P-39, airfield: krasnodar, russian: Аэрокобра № 2}
  la5: {aircraft: La-5FN, airfield: krasnodar, russian: Ла-5}
  il1: {aircraft: Il-2, airfield: gelendzhik, russian: Ил-2 № 1}
  il2: {aircraft: Il-2, airfield: krasnodar, russian: Ил-2 № 2}
  pe2: {aircraft: Pe-2, airfield: krasnodar, russian: Пе-2}
  po2: {aircraft: Po-2, airfield: gelendzhik, russian: По-2}
  bf1: {aircraft: Bf-109G, airfield: anapa, pilots: ace, russian: Ме-109 № 1}
  bf2: {aircraft: Bf-109G, airfield: anapa, russian: Ме-109 № 2}
  bf3: {aircraft: Bf-109G, airfield: kerch, russian: Ме-109 № 3}
  fw190: {aircraft: Fw-190, airfield: anapa, russian: ФВ-190}
  stuka1: {aircraft: Ju-87, airfield: anapa, russian: Ю-87 № 1}
  stuka2: {aircraft: Ju-87, airfield: kerch, russian: Ю-87 № 2}
  heinkel: {aircraft: He-111, airfield: kerch, russian: Хе-111}
  ju88: {aircraft: Ju-88, airfield: kerch, russian: Ю-88}
  rama: {aircraft: Fw-189, airfield: anapa, russian: Рама}
